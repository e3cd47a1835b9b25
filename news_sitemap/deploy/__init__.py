"""From a repository to the search engines: `init` writes workflows, which run `refresh` and `submit`."""
