-- What MiaoNet 0.5 says in Rust code. Keep this file beside the dissector.

local MAX_NEW_STRINGS = 4096
local MAX_NEW_BYTES = 1024 * 1024

---What a release of the mod starts with. A Debug build starts with none.
local KNOWN_STRINGS = {
    "",
    -- The animations.
    "idle", "runSlow_carry", "fallSlow_carry", "pickUp", "throw", "idleA", "idleB", "idleC", "lookUp",
    "runSlow", "runStumble", "dreamDashIn", "dreamDashOut", "fallSlow", "fallFast", "tiredStill",
    "climbLookBackStart", "climbPush", "climbPull", "fallPose", "faint", "flip", "deadside", "deadup",
    "deaddown", "startStarFly", "fall", "bigFallRecover", "sleep", "bagdown", "asleep", "wakeUp",
    "halfWakeUp", "starMorph", "carryTheoCollapse", "tentacle_grab", "sitDown", "launchRecover", "idle_carry",
    "jumpSlow_carry", "walk", "push", "runFast", "runWind", "dash", "dreamDashLoop", "slide", "jumpSlow",
    "jumpFast", "tired", "wallslide", "climbLookBack", "climbup", "duck", "edge", "edgeBack", "fainted",
    "skid", "dangling", "swimIdle", "swimUp", "swimDown", "starFly", "bubble", "bigFall", "spin", "shaking",
    "hug", "starMorphIdle", "carryTheoWalk", "tentacle_grabbed", "tentacle_pull", "tentacle_dangling",
    "launch",
    -- The sounds, and the name of their one parameter.
    "footstep", "landing", "jump", "jump_assisted", "jump_wall_right", "jump_wall_left", "jump_climb_left",
    "jump_climb_right", "jump_super", "jump_superwall", "jump_superslide", "jump_special", "jump_dreamblock",
    "grab", "grab_letgo", "handhold", "stand", "climb_loop", "climb_ledge", "dash_red_left", "dash_red_right",
    "dash_pink_left", "dash_pink_right", "core_hair_charged", "predeath", "death", "revive", "campfire_sit",
    "campfire_stand", "dreamblock_enter", "dreamblock_travel", "dreamblock_exit", "mirrortemple_big_landing",
    "crystaltheo_lift", "crystaltheo_throw", "theo_collapse", "summit_flytonext", "summit_areastart",
    "summit_sit", "idle_scratch", "idle_sneeze", "idle_crackknuckles", "backpack_drop", "water_in",
    "water_out", "water_dash_in", "water_dash_out", "water_dash_gen", "water_move_shallow",
    "water_move_general", "energy_out_loop", "energy_recharged", "/game/general/assist_screenbottom",
    "/MiaoNet/player/revive", "/game/general/thing_booped", "surface_index",
}

local hooks = {}

---The strings that one direction of a connection knows, by their IDs.
---@class StringPool
---@field texts string[]
---@field new_bytes integer

---@return StringPool
function hooks.new_string_pool()
    return { texts = { table.unpack(KNOWN_STRINGS) }, new_bytes = 0 }
end

---@param input Input
---@param pool StringPool
---@return string?, string?
function hooks.decode_pooled(input, pool)
    local sent = input:read("PooledString")
    local known, next_id = pool.texts[sent.id], #pool.texts + 1
    if known and (sent.text or known) ~= known then
        return nil, ("string %d has another text"):format(sent.id)
    elseif known then
        return known
    elseif not sent.text then
        return nil, ("string %d was never defined"):format(sent.id)
    elseif sent.id ~= next_id then
        return nil, ("string %d is defined before string %d"):format(sent.id, next_id)
    elseif #pool.texts - #KNOWN_STRINGS == MAX_NEW_STRINGS then
        return nil, "the string pool is full: it takes 4,096 new strings"
    elseif pool.new_bytes + #sent.text > MAX_NEW_BYTES then
        return nil, "the string pool is full: it takes 1 MiB of new text"
    end
    pool.texts[next_id], pool.new_bytes = sent.text, pool.new_bytes + #sent.text
    return sent.text
end

function hooks.validate_player_frame(frame)
    if frame.followers and frame.follower_deltas then
        return nil, "a frame has `followers` or `follower_deltas`, never both"
    end
end

function hooks.validate_chat_message(message)
    if message.type.variant ~= "Server" and not message.source_player then
        return nil, "only a message of the type `Server` may have no `source_player`"
    end
end

return hooks
