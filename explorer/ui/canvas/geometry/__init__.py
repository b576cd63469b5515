"""Pictures that the canvas cannot give: true angles, and three dimensions without OpenGL."""
