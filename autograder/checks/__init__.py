"""Check one answer: `calling` calls it, `examine` judges it and `diagnosis` says what is wrong."""
