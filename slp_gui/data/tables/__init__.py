"""Tables as people really save them: bytes → rows → layout → columns → a data set."""
