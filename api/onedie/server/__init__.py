"""Runs the app under uvicorn: the listening sockets, the connections and the workers."""
