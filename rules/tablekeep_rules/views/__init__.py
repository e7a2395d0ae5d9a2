"""What the window, the page and the command line show, with every rule already applied."""
