"""Reads the live site and the deployments on GitHub, and decides whether to start another one."""
