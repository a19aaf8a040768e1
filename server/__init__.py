"""The sidecar: projects, annotation, training, import and export, the web pages and the command line."""
