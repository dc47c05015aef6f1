// Box2D 2.4, in C++.
//   g++ -std=c++17 -O1 main.cpp -lbox2d -o box2d
//   truearc suite -- ./box2d
#include <box2d/box2d.h>

#include <cmath>
#include <cstdio>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

using nlohmann::json;

namespace {

constexpr float REACH = 100;  // How far a wall runs each way.

void skip_if(bool condition) {
    if (condition) std::exit(77);
}

// A key that is ignored would be blamed on the engine.
void skip_others(const json &keys, const std::set<std::string> &known) {
    for (const auto &item : keys.items()) skip_if(known.count(item.key()) == 0);
}

b2Vec2 vector(const json &keys, const char *key) {
    const auto parts = keys.value(key, std::vector<float>{0, 0});
    skip_if(parts.size() != 2);
    return {parts[0], parts[1]};
}

// Takes a key out, so that those left are a lone body's.
json take(json &keys, const char *key, const json &otherwise = json::array()) {
    json value = keys.value(key, otherwise);
    keys.erase(key);
    return value;
}

void attach(b2Body *body, const b2Shape &shape, float friction, float restitution, int16 group) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.friction = friction;
    fixture.restitution = restitution;
    fixture.filter.groupIndex = group;
    body->CreateFixture(&fixture);
}

// A contact takes the root of the product of two frictions, and the larger restitution.
void add_surface(b2World &world, const json &keys) {
    skip_others(keys, {"point", "normal", "box", "ball", "velocity", "restitution", "friction"});
    b2BodyDef body;
    body.type = b2_kinematicBody;
    body.linearVelocity = vector(keys, "velocity");
    b2EdgeShape edge;
    b2CircleShape ball;
    b2PolygonShape box;
    const b2Shape *shape = &edge;
    if (keys.contains("ball")) {
        skip_others(keys["ball"], {"center", "radius"});
        body.position = vector(keys["ball"], "center");
        ball.m_radius = keys["ball"]["radius"];
        shape = &ball;
    } else if (keys.contains("box")) {
        const b2Vec2 min = vector(keys["box"], "min"), max = vector(keys["box"], "max");
        body.position = 0.5F * (min + max);
        box.SetAsBox((max.x - min.x) / 2, (max.y - min.y) / 2);
        shape = &box;
    } else {
        b2Vec2 along = vector(keys, "normal").Skew();
        along.Normalize();
        body.position = vector(keys, "point");
        edge.SetTwoSided(REACH * along, -REACH * along);
    }
    const float friction = keys.value("friction", 0.0F);
    attach(world.CreateBody(&body), *shape, friction * friction, keys["restitution"], 0);
}

b2Body *add_body(b2World &world, const json &keys, const json &collision) {
    skip_others(keys, {"name", "position", "velocity", "radius", "size", "mass", "drag", "force",
                       "inertia", "moments", "spin", "orientation", "angular_drag"});
    const json drag = keys.value("drag", json{{"law", "linear"}, {"rate", 0}});
    skip_if(drag.value("law", "") != "linear" || !drag.value("rate", json()).is_number());
    b2BodyDef own;
    own.type = b2_dynamicBody;
    own.position = vector(keys, "position");
    own.linearVelocity = vector(keys, "velocity");
    own.angle = keys.value("orientation", 0.0F);
    own.angularVelocity = keys.value("spin", 0.0F);
    own.linearDamping = drag["rate"];
    own.angularDamping = keys.value("angular_drag", 0.0F);
    own.fixedRotation = !keys.contains("inertia") && !keys.contains("moments");
    skip_if(own.fixedRotation && keys.contains("spin"));
    b2Body *body = world.CreateBody(&own);

    b2CircleShape ball;
    b2PolygonShape box;
    const b2Vec2 size = vector(keys, "size");
    ball.m_radius = keys.value("radius", 0.0F);
    box.SetAsBox(size.x / 2, size.y / 2);
    skip_if(ball.m_radius == 0 && size.x == 0);
    const b2Shape &shape = size.x > 0 ? static_cast<b2Shape &>(box) : ball;
    if (collision.empty()) {
        attach(body, shape, 1, 0, -1);
    } else {
        attach(body, shape, collision.value("friction", 0.0F), collision["restitution"], 0);
    }
    const float mass = keys.value("mass", 1.0F), area = ball.m_radius * ball.m_radius;
    const b2MassData data{mass, {0, 0}, keys.value("moments", keys.value("inertia", 0.0F) * mass * area)};
    body->SetMassData(&data);
    return body;
}

void add_link(b2World &world, const json &keys, const std::map<std::string, b2Body *> &bodies) {
    skip_others(keys, {"kind", "from", "to", "length", "stiffness", "damping"});
    skip_if(!keys["from"].is_string() || !keys.contains("length"));
    b2DistanceJointDef joint;
    joint.bodyA = bodies.at(keys["from"]);
    if (keys["to"].is_string()) {
        joint.bodyB = bodies.at(keys["to"]);
    } else {
        b2BodyDef anchor;
        anchor.position = vector(keys, "to");
        joint.bodyB = world.CreateBody(&anchor);
    }
    joint.length = keys["length"];
    joint.minLength = keys["kind"] == "rod" ? joint.length : 0;
    joint.maxLength = keys["kind"] == "spring" ? FLT_MAX : joint.length;
    joint.stiffness = keys.value("stiffness", 0.0F);
    joint.damping = keys.value("damping", 0.0F);
    world.CreateJoint(&joint);
}

void push(b2Body *body, const json &load, double time) {
    if (time < load.value("at", 0.0) || time >= load.value("until", HUGE_VAL)) return;
    const b2Vec2 force = vector(load, "force");
    const bool turns = load.value("frame", "") == "body";
    body->ApplyForce(turns ? body->GetWorldVector(force) : force,
                     body->GetWorldPoint(vector(load, "point")), true);
    body->ApplyTorque(load.value("torque", 0.0F), true);
}

}  // namespace

int main() try {
    json keys = json::parse(std::cin);
    b2World world(vector(keys, "gravity"));
    world.SetAllowSleeping(false);
    const double hz = take(keys, "hz"), duration = take(keys, "duration");
    const json collision = take(keys, "collision"), links = take(keys, "link");
    for (const char *kind : {"wall", "obstacle"}) {
        for (const json &surface : take(keys, kind)) add_surface(world, surface);
    }
    // One material for each body cannot serve both.
    skip_if(!collision.empty() && world.GetBodyCount() > 0);
    keys.erase("gravity");
    keys.erase("rest_speed");
    const json all = keys.value("body", json::array({keys}));
    skip_if(keys.contains("body") && keys.size() > 1);
    std::map<std::string, b2Body *> bodies;
    for (const json &body : all) bodies[body.value("name", "")] = add_body(world, body, collision);
    for (const json &link : links) add_link(world, link, bodies);

    std::cout << "t";
    for (const json &body : all) {
        const std::string prefix = body.contains("name") ? body.value("name", "") + "." : "";
        for (const char *name : {"x", "y", "vx", "vy", "spin", "angle"}) std::cout << ',' << prefix << name;
    }
    for (long step = 0; step <= std::lround(duration * hz); step++) {
        const double time = static_cast<double>(step) / hz;
        std::printf("\n%.12g", time);
        for (const json &own : all) {
            b2Body *body = bodies.at(own.value("name", ""));
            const b2Vec2 position = body->GetPosition(), velocity = body->GetLinearVelocity();
            std::printf(",%.9g,%.9g,%.9g,%.9g,%.9g,%.9g", position.x, position.y, velocity.x, velocity.y,
                        body->GetAngularVelocity(), body->GetAngle());
            for (const json &load : own.value("force", json::array())) push(body, load, time);
        }
        world.Step(static_cast<float>(1 / hz), 8, 3);
    }
    std::printf("\n");
} catch (const json::exception &error) {
    std::cerr << error.what() << '\n';
    return 2;
}
