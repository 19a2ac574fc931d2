-- Puts what a reader recorded into Wireshark's tree.

local fields = require("fields")
local numbers = require("numbers")
local wide = require("wide")

---The levels left to the protocols below, and to the items within a span's.
local SPARE_DEPTH = 32
local MAX_DRAWN_BITS = 64
local MAX_TABS = 1000

---More than a message takes besides its fields: its heading, direction, state and expert items.
local ITEMS_OF_A_MESSAGE = 50

---One frame's tree. Past Wireshark's limits, it stops nesting and then stops adding.
---@class Tree
---@field is_visible boolean whether anyone will read the labels
---@field max_messages integer
---@field room integer how many more items their fields may have
---@field tabs integer
---@field max_depth integer
local Tree = {}
Tree.__index = Tree

function Tree.new(is_visible)
    local half = get_preference("gui.max_tree_items") / 2
    return setmetatable({
        is_visible = is_visible,
        max_messages = math.ceil(half / ITEMS_OF_A_MESSAGE),
        room = half,
        tabs = 0,
        max_depth = get_preference("gui.max_tree_depth") - SPARE_DEPTH,
    }, Tree)
end

---Such as `..01 1... = `. `digit(n)` gives that of bit `n`, counted from the lowest, or nil for a dot.
local function pattern(width, digit)
    local digits = {}
    for index = width - 1, 0, -1 do
        digits[#digits + 1] = (digit(index) or ".") .. (index % 4 == 0 and " " or "")
    end
    return table.concat(digits) .. "= "
end

---The pattern of a span that shares a byte. As Wireshark does, it shows the highest byte first.
local function span_pattern(span)
    local start = span.from - span.from % 8
    local width = 8 * math.ceil((span.to - start) / 8)
    if span.from % 8 == 0 and span.to % 8 == 0 or span.from == span.to or width > MAX_DRAWN_BITS then
        return ""
    end
    return pattern(width, function(index)
        local place = start + (span.is_big and width - 1 - index or index)
        local byte = span.source.data:byte(span.source.base + math.floor(place / 8) + 1)
        return span.from <= place and place < span.to and numbers.decimal(bit.rshift(byte, index % 8) % 2)
    end)
end

local function flag_pattern(flag, value)
    local mask, bits = wide.of(flag.flag), wide.of(value)
    return pattern(flag.width, function(index)
        return mask:arshift(index):halves() % 2 == 1 and numbers.decimal(bits:arshift(index):halves() % 2)
    end)
end

---Gives an item another label, and any other words for its value.
local function relabel(item, label, words)
    words = words or item.text:match(": (.*)")
    item:set_text(words and words ~= "" and label .. ": " .. words or label)
end

function Tree:is_full()
    return self.room <= 0 or self.tabs >= MAX_TABS
end

function Tree:tab(data, title)
    self.tabs = self.tabs + 1
    return ByteArray.new(data, true):tvb(title)
end

function Tree:range(node)
    local source, start = node.source, math.floor(node.from / 8)
    source.tvb = source.tvb or self:tab(source.data, source.title)
    return source.tvb(source.base + start, node.to > node.from and math.ceil(node.to / 8) - start or 0)
end

function Tree:add(parent, ...)
    self.room = self.room - 1
    return fields.add(parent, ...)
end

---Adds the item of a span, with those for the members of its value.
function Tree:value(parent, field, span)
    local range, value, item = self:range(span), span.value
    if field.mask then
        -- Wireshark reads the bits itself.
        item = self:add(parent, field, range, nil, span.is_big)
    elseif value and fields.FROM_BYTES[field.type] then
        local is_there = range:len() == #value and (value == "" or range:raw() == value)
        item = self:add(parent, field, is_there and range or self:tab(value, field.label)())
    else
        item = self:add(parent, field, range, value)
    end
    for _, flag in ipairs(field.flags or {}) do
        local child = self:add(item, flag, range, fields.has_flag(value, flag))
        if self.is_visible and not flag.mask then
            child:prepend_text(flag_pattern(flag, value))
        end
    end
    if field.port then
        self:add(item, field.port, range, value.port)
    elseif field.status then
        local sum = span.source.sums[span.from / 8] or {}
        local status = not sum.computed and 2 or sum.computed == sum.stored and 1 or 0
        self:add(item, field.status, range, status):set_generated()
    end
    return item
end

local function verdict(field, span)
    local sum = span.source.sums[span.from / 8] or {}
    return not sum.computed and " [unverified]"
        or sum.computed == sum.stored and " [correct]"
        or (" [incorrect, should be %s]"):format(numbers.hex(sum.computed, field.width))
end

---Where a node is: under which `item`, at what `depth`, and in a part with what `label`. `holder` is
---the innermost field that has a name of its own.
---@alias Place { item: userdata, depth: integer, label: string, holder: Field? }

local function field_of(node, place)
    local renames = place.holder and place.holder.renames
    return renames and renames[node.field] or node.field
end

function Tree:span(span, place)
    local field = field_of(span, place)
    local item = self:value(place.item, field, span)
    if field ~= span.field then
        self:value(place.item, span.field, span):set_hidden()
    end
    if self.is_visible then
        local label = field.role and ("%s (%s)"):format(place.label, field.role) or place.label
        local drawn, words = span_pattern(span), fields.describe(field, span.value)
        if field.status then
            words = words .. verdict(field, span)
        elseif span.value == nil and (drawn ~= "" or span.from == span.to) then
            words = ""
        end
        if words or label ~= field.label or drawn ~= "" then
            relabel(item, drawn .. label, words)
        end
    end
    self:children(span, self:within(place, item, place.label, place.holder))
end

function Tree:within(place, item, label, holder)
    if item and place.depth < self.max_depth then
        return { item = item, depth = place.depth + 1, label = label, holder = holder }
    end
    return { item = place.item, depth = place.depth, label = label, holder = holder }
end

local function holds_parts(node)
    for _, child in ipairs(node) do
        if child.segment and child[1] or not child.field and holds_parts(child) then
            return true
        end
    end
    return false
end

---A part that has only spans is just their rows, as in `explain`.
function Tree:part(part, place)
    local field, segment, item = part.field, part.segment, nil
    local label = type(segment) == "number" and ("%s[%.0f]"):format(place.label, segment) or segment
    local has_own_field = field and field.type == "NONE"
    if holds_parts(part) and place.depth < self.max_depth then
        self.room = self.room - 1
        item = has_own_field and place.item:add(field.handle, self:range(part)):set_text(label)
            or place.item:add(self:range(part), label)
    elseif has_own_field then
        -- A filter finds it even so.
        self:add(place.item, field, self:range(part)):set_hidden()
    end
    self:children(part, self:within(place, item, label, field or place.holder))
end

function Tree:children(node, place)
    for _, child in ipairs(node) do
        if self:is_full() then
            return
        end
        child.source.title = child.source.title or place.label
        if child.segment then
            self:part(child, place)
        elseif child.field then
            self:span(child, place)
        else
            self:children(child, place)
        end
    end
end

---Shows under `item` what `reader` read of `tvb`. Says whether all of that fitted.
function Tree:message(item, tvb, reader)
    reader.root.source.tvb = tvb
    self:children(reader.root, { item = item, depth = 0, label = reader.type.label })
    return not (self:is_full() or reader.is_abridged)
end

return Tree
