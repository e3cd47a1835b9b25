"""What a MkDocs site means, for the MkDocs plugin and for a site that Zensical has built."""
