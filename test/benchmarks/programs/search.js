// What mode tune times for Duktape. It shares no code with the scripts that are
// trained on and evaluated.
var x = 99;
function roll(n) {
  x = (x * 75 + 74) % 65537;
  return x % n;
}

function life(size, generations) {
  var grid = [], alive = 0;
  for (var i = 0; i < size * size; i++)
    grid.push(roll(3) === 0);
  while (generations--) {
    grid = grid.map(function(cell, at, old) {
      var near = 0;
      for (var dy = -size; dy <= size; dy += size)
        for (var dx = -1; dx <= 1; dx++)
          near += (dx || dy) && old[at + dy + dx] ? 1 : 0;
      return near === 3 || (cell && near === 2);
    });
    alive += grid.filter(Boolean).length;
  }
  return alive;
}

function Cache(limit) {
  this.limit = limit;
  this.order = [];
  this.values = {};
}
Cache.prototype.get = function(key) {
  if (this.values[key] === undefined) {
    if (this.order.push(key) > this.limit)
      delete this.values[this.order.shift()];
    this.values[key] = {label: key.toUpperCase().slice(2), uses: 0};
  }
  return ++this.values[key].uses;
};

function table(rows) {
  var text = "", total = 0;
  while (rows--)
    text += [roll(1000), "item" + roll(50), (roll(999) / 7).toFixed(1)] + "\n";
  text.trim().split("\n").forEach(function(line) {
    var cells = /^(\d+),(\w+),(.*)$/.exec(line);
    total += Math.abs(Number(cells[1]) - cells[3]) + cells[2].charCodeAt(4);
  });
  return Math.round(total);
}

var cache = new Cache(40), hits = 0;
for (var request = 0; request < 25000; request++)
  hits += cache.get("id" + roll(70));
print([life(40, 25), hits, table(8000)].join(" "));
