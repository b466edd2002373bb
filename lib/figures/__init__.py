"""Each lesson's plots and widgets."""
