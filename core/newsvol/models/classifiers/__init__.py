"""Two-class models of documents. Each `fit_...(documents, labels, seed)` gives a `Classifier`."""
