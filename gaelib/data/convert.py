from gaelib.data.clean import clean as as_graph
