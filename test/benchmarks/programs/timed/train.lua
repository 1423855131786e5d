-- Word counts, a queue of events, a tree, and a matrix product.

local seed = 7
local function random(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n + 1
end

local function words(count)
  local syllables = { "ka", "to", "mi", "ra", "sen", "lo", "vi", "du", "an" }
  local text = {}
  for i = 1, count do
    local word = ""
    for _ = 1, random(4) do word = word .. syllables[random(#syllables)] end
    text[i] = random(9) == 1 and word:upper() .. "." or word
  end
  local counts, sorted = {}, {}
  for word in table.concat(text, " "):lower():gmatch("%a+") do
    counts[word] = (counts[word] or 0) + 1
  end
  for word in pairs(counts) do sorted[#sorted + 1] = word end
  table.sort(sorted, function(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  return string.format("%d %s %d", #sorted, sorted[1], counts[sorted[1]])
end

local Account = {}
Account.__index = Account
function Account.new(id) return setmetatable({ id = id, balance = 100.0 }, Account) end
function Account:pay(other, amount)
  if self.balance < amount then return false end
  self.balance, other.balance = self.balance - amount, other.balance + amount * 0.99
  return true
end

local function events(count)
  local accounts, refused = {}, 0
  for id = 1, 500 do accounts[id] = Account.new(id) end
  local source = coroutine.wrap(function()
    for _ = 1, count do
      coroutine.yield({ from = random(500), to = random(500), amount = random(60) })
    end
  end)
  for event in source do
    if not accounts[event.from]:pay(accounts[event.to], event.amount) then
      refused = refused + 1
    end
  end
  return refused
end

local function insert(node, key)
  if not node then return { key = key } end
  if key < node.key then
    node.left = insert(node.left, key)
  elseif key > node.key then
    node.right = insert(node.right, key)
  end
  return node
end

local function height(node)
  return node and 1 + math.max(height(node.left), height(node.right)) or 0
end

local function tree(count)
  local root
  for _ = 1, count do root = insert(root, random(100000)) end
  return height(root)
end

local function product(n)
  local a, trace = {}, 0
  for i = 1, n do
    a[i] = {}
    for j = 1, n do a[i][j] = math.sqrt(random(100)) / 10 end
  end
  for i, row in ipairs(a) do
    for j = 1, n do
      local sum = 0
      for k = 1, n do sum = sum + row[k] * a[k][j] end
      if i == j then trace = trace + sum end
    end
  end
  return string.format("%.6f", trace)
end

print(words(20000), events(40000), tree(15000), product(90))
