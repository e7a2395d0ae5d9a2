"""A journal's pages: Markdown files with Obsidian's conventions, read into one small tree."""
