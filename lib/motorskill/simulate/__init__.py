"""Example data with a known truth, written as the files a lab would have."""
