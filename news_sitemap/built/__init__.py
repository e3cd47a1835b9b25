"""The adapter for a site that is already built: its HTML pages as the core's articles."""
