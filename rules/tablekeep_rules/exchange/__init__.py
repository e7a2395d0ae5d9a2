"""Reading what people already have, and writing what they can hand on."""
