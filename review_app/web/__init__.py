"""The desk in a browser: a Streamlit app, the routes beside it, and the guard around both."""
