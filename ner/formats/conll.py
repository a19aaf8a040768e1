"""CoNLL: a token and its tag on each line, and a blank line after each sentence."""

from ner.formats.tags import Tagged


def write(sentence: Tagged) -> str:
    lines = [f"{token}\t{tag}\n" for token, tag in zip(sentence.tokens, sentence.tags, strict=True)]
    return "".join(lines) + "\n" if lines else ""
