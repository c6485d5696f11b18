"""Gaps, filters, events and angles: plain arrays in, plain arrays out, with time in seconds."""
