"""The systems of Mbouopda and Melatagia Yonta, "Named Entity Recognition in Low-resource Languages using
Cross-lingual distributional word representation". Equations and tables are cited by that paper's numbers.
"""
