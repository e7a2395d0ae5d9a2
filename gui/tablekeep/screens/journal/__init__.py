"""The Journal screen lists a campaign's pages, and shows or edits one."""
