"""jitscope run notebook.ipynb."""
