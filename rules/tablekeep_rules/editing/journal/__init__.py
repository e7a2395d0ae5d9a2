"""The logic behind the journal: reading a page with its links, and arranging the pages."""
