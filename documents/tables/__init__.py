"""CSV files and spreadsheets, and the essays or students in them."""
