import "./graph.js"
