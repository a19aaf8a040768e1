"""Everything specific to Brat: its standoff and .conf files, safe writes, running it, and the browser plugin."""
