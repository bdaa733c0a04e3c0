"""What a person touches: the command line, the Gradio app and the trace viewer."""
