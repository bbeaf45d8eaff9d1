// The API's browser. Its default validator is on another host.
const domNode = document.getElementById("api");
window.SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: 0 });
