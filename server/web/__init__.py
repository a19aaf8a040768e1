"""The web application: one login for Brat, the plugin, the dashboard and the API."""
