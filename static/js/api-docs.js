const domNode = document.getElementById("api");
window.SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, syntaxHighlight: false });
