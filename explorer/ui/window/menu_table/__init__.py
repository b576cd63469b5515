"""Every action, in tables from which the menus, the toolbar and the help are made."""
