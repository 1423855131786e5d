// The timed workload. It shares no code with train.js, so the speed-up is one
// that other scripts get too.
var seed = 20;
function next() {
  seed = (seed * 1103515245 + 12345) % 2147483648;
  return Math.floor(seed / 256);
}

function shortestPaths(size) {
  var nodes = [];
  for (var n = 0; n < size; n++) {
    var edges = [];
    for (var e = 0; e < 4; e++)
      edges.push({to: next() % size, cost: 1 + next() % 20});
    nodes.push({edges: edges, distance: Infinity});
  }
  var queue = [0], reached = 0;
  nodes[0].distance = 0;
  for (var head = 0; head < queue.length; head++) {
    var from = nodes[queue[head]];
    from.edges.forEach(function(edge) {
      if (from.distance + edge.cost < nodes[edge.to].distance) {
        nodes[edge.to].distance = from.distance + edge.cost;
        queue.push(edge.to);
        reached++;
      }
    });
  }
  return reached;
}

function editDistance(a, b) {
  var row = [];
  for (var j = 0; j <= b.length; j++)
    row.push(j);
  for (var i = 1; i <= a.length; i++) {
    var diagonal = row[0]++;
    for (j = 1; j <= b.length; j++) {
      var change = diagonal + (a.charAt(i - 1) === b.charAt(j - 1) ? 0 : 1);
      diagonal = row[j];
      row[j] = Math.min(change, row[j] + 1, row[j - 1] + 1);
    }
  }
  return row[b.length];
}

function expression(levels) {
  if (levels === 0)
    return String(next() % 9 + 1);
  return "(" + expression(levels - 1) + "+-*"[next() % 3] +
         expression(levels - 1) + ")";
}
function Parser(text) {
  this.tokens = text.match(/\d+|[-+*()]/g);
  this.at = 0;
}
Parser.prototype.value = function() {
  var token = this.tokens[this.at++];
  if (token !== "(")
    return parseInt(token, 10);
  var left = this.value(), operator = this.tokens[this.at++];
  var right = this.value();
  this.at++;
  switch (operator) {
  case "+":
    return left + right;
  case "-":
    return left - right;
  default:
    return left * right % 1009;
  }
};

var sum = 0;
for (var round = 0; round < 30; round++)
  sum += new Parser(expression(9)).value();
print(JSON.stringify({
  paths: shortestPaths(9000),
  edits: editDistance(expression(7), expression(7)),
  sum: sum
}));
