-- Paths through a maze, a serializer, particles, and edit distances.

local state = 2463534242
local function random(n)
  state = state ~ (state << 13) & 0xffffffff
  state = state ~ (state >> 17)
  state = state ~ (state << 5) & 0xffffffff
  return state % n + 1
end

local Heap = {}
Heap.__index = Heap
function Heap:push(item)
  local i = #self + 1
  while i > 1 and self[i // 2].cost > item.cost do
    self[i], i = self[i // 2], i // 2
  end
  self[i] = item
end
function Heap:pop()
  local top, last = self[1], table.remove(self)
  local i, size = 1, #self
  if size == 0 then return top end
  while 2 * i <= size do
    local child = 2 * i
    if child < size and self[child + 1].cost < self[child].cost then child = child + 1 end
    if self[child].cost >= last.cost then break end
    self[i], i = self[child], child
  end
  self[i] = last
  return top
end

local function route(side)
  local toll, best, open = {}, { 0 }, setmetatable({}, Heap)
  local moves = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
  for cell = 1, side * side do toll[cell] = random(9) end
  open:push({ x = 1, y = 1, cost = 0 })
  while #open > 0 do
    local here = open:pop()
    for _, move in ipairs(moves) do
      local x, y = here.x + move[1], here.y + move[2]
      if x >= 1 and x <= side and y >= 1 and y <= side then
        local cell = (y - 1) * side + x
        local cost = here.cost + toll[cell]
        if cost < (best[cell] or math.huge) then
          best[cell] = cost
          open:push({ x = x, y = y, cost = cost })
        end
      end
    end
  end
  return best[side * side]
end

local function serialize(value)
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) ~= "table" then return tostring(value) end
  local fields = {}
  for key, field in pairs(value) do
    fields[#fields + 1] = "[" .. serialize(key) .. "]=" .. serialize(field)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

local function orders(count)
  local total = 0
  for id = 1, count do
    local order = { id = id, customer = "client " .. random(900), lines = {} }
    for i = 1, random(5) do
      order.lines[i] = { item = ("part-%04d"):format(random(5000)), amount = random(20) }
    end
    local text = serialize(order):gsub("part%-(%d+)", "P%1")
    for _, line in ipairs(load("return " .. text)().lines) do
      total = total + line.amount * tonumber(line.item:sub(2))
    end
  end
  return total
end

local function particles(count, steps)
  local all, bounces = {}, 0
  for i = 1, count do
    local angle = random(628) / 100
    all[i] = { x = 0.0, y = random(50), dx = math.cos(angle), dy = math.sin(angle) }
  end
  local function move(p, dt)
    p.dy = p.dy - 9.81 * dt
    p.x, p.y = p.x + p.dx * dt, p.y + p.dy * dt
    if p.y < 0 then p.y, p.dy, bounces = -p.y, -p.dy * 0.9, bounces + 1 end
  end
  for _ = 1, steps do
    for i = 1, #all do move(all[i], 0.02) end
  end
  return bounces
end

local function distance(a, b)
  local above = {}
  for j = 0, #b do above[j] = j end
  for i = 1, #a do
    local row, letter = { [0] = i }, a:byte(i)
    for j = 1, #b do
      local change = letter == b:byte(j) and 0 or 1
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + change)
    end
    above = row
  end
  return above[#b]
end

local function spelling(count)
  local names, total = {}, 0
  for i = 1, count do
    names[i] = string.rep("x", 5 + random(12)):gsub(".", function()
      return string.char(96 + random(8))
    end)
    for j = 1, i - 1 do total = total + distance(names[i], names[j]) end
  end
  return total
end

print(route(240), orders(2600), particles(1000, 650), spelling(90))
