"""The application and its main window, which put all the other parts together."""
