"""What a desk asks of a project besides its studies."""
