"""What every request passes through: middleware, the server's parser, logs, the admin site."""
