"""Makes the locator's adapter: by tuning on labels, or by distilling a larger model."""
