"""Jobs over many documents: worker processes, resuming, and Dask."""
