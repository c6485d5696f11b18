"""The two-ball occlusion task: from an XDF file to a table of trials."""
