"""What an installation keeps on disk: the data folder, the tables and the models."""
