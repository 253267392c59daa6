"""Model specs: the shipped ones, their schema, and how one is resolved against the inputs."""
