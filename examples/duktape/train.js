// The training workload: a shop's orders, a text index and some arithmetic.
var state = 7;
function random(n) {
  state = (state * 16807) % 2147483647;
  return state % n;
}
function word() {
  var text = "";
  for (var i = 2 + random(3); i > 0; i--)
    text += String.fromCharCode(97 + random(12));
  return text;
}

function Order(id) {
  this.id = id;
  this.customer = word();
  this.items = [];
  for (var i = random(5); i >= 0; i--)
    this.items.push({name: word(), price: random(900) / 8, count: random(4)});
}
Order.prototype.total = function() {
  return this.items.reduce(function(sum, item) {
    return sum + item.price * item.count;
  }, 0);
};

function orders(count) {
  var all = [], spent = {};
  for (var i = 0; i < count; i++)
    all.push(new Order(i));
  all.forEach(function(order) {
    spent[order.customer] = (spent[order.customer] || 0) + order.total();
  });
  var best = Object.keys(spent).sort(function(a, b) {
    return spent[b] - spent[a];
  });
  return JSON.parse(JSON.stringify(all)).length + " " + best[0].toUpperCase();
}

function index(count) {
  var words = [], places = {};
  while (words.length < count)
    words.push(word());
  words.join(" ").replace(/[aeiou]+/g, "_").split(" ").forEach(function(w, i) {
    var key = w.substring(0, 2);
    if (!(key in places))
      places[key] = [];
    places[key].push(i);
  });
  return Object.keys(places).length;
}

function primes(limit) {
  var composite = [], found = 0;
  for (var i = 0; i <= limit; i++)
    composite[i] = false;
  for (i = 2; i <= limit; i++) {
    if (composite[i])
      continue;
    found++;
    for (var j = i * 2; j <= limit; j += i)
      composite[j] = true;
  }
  return found;
}

function depth(tree) {
  return tree === null ? 0 : 1 + Math.max(depth(tree.left), depth(tree.right));
}
function insert(tree, key) {
  if (tree === null)
    return {key: key, left: null, right: null};
  if (key < tree.key)
    tree.left = insert(tree.left, key);
  else
    tree.right = insert(tree.right, key);
  return tree;
}
function search(count) {
  var tree = null, hash = 0;
  for (var i = 0; i < count; i++) {
    tree = insert(tree, random(100000));
    hash = ((hash << 5) ^ (hash >> 3) ^ i) & 0xffffff;
  }
  return depth(tree) + " " + hash;
}

print([orders(4000), index(15000), primes(200000), search(12000)].join("\n"));
