"""The web front: one login for Brat, the plugin, the dashboard and the API."""
