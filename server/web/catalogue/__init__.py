"""Translation: finding the texts to translate, reading the `.po` files, and choosing a request's language."""
