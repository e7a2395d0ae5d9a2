"""Pages for paper: laid out once, then painted into a PDF, a printer or the preview."""
