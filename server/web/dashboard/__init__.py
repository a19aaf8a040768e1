"""What the dashboard's pages share: menus, forms, notices, and the values that templates may use."""
