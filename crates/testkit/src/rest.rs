//! A small shop's API, with a token issuer. Any other path answers, so that only a rule can stop it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::fake::{Fake, Received, Reply, Service};
use crate::source::PLANTED_SECRET;
use crate::specimen::Specimen;

pub const CLIENT_ID: &str = "shop-client";

const DESCRIPTION: &str = "
openapi: 3.0.3
servers: [{ url: 'https://shop.example.com/v1' }]
paths:
  /orders:
    get:
      summary: List orders
      description:
      parameters:
        - { name: status, in: query, schema: { enum: [open, paid] } }
      responses: { 200: { description: Fine } }
    post:
      summary: Place an order
      requestBody:
        content:
          application/json: { schema: { $ref: '#/components/schemas/Order' } }
  /admin/orders:
    delete: { summary: Purge orders }
components:
  schemas:
    Order:
      required: [item]
      properties:
        id: { type: integer, readOnly: true, minimum: -9223372036854776000 }
        replaces: { $ref: '#/components/schemas/Order' }
        item: { type: string, description: What is bought. }
";

pub struct FakeShop {
    pub orders: BTreeMap<String, Value>,
    pub sends_etags: bool,
    pub tokens_issued: usize,
}

impl FakeShop {
    pub async fn start() -> Fake<Self> {
        let order = json!({ "item": "Lamp", "status": "open", "api_key": "k9Xw2Lq7Zp41" });
        let orders = BTreeMap::from([("7".to_owned(), order)]);
        Fake::start(Self { orders, sends_etags: false, tokens_issued: 0 }, "").await
    }

    pub fn settings(fake: &Fake<Self>) -> Value {
        json!({
            "url": format!("{}/v1", fake.url()),
            "secret": PLANTED_SECRET,
            "openapi_url": "/openapi.yaml",
        })
    }

    fn order(&mut self, id: &str, request: &Received) -> Reply {
        let Some(order) = self.orders.get_mut(id) else {
            return Reply::json(404, json!({ "message": "No such order" }));
        };
        match request.method.as_str() {
            "PUT" => order.clone_from(&request.json),
            "PATCH" => {
                let sent = request.json.as_object().unwrap().clone();
                order.as_object_mut().unwrap().extend(sent);
            }
            "DELETE" => {
                self.orders.remove(id);
                return Reply::empty(204);
            }
            _ => {}
        }
        let reply = Reply::json(200, order.clone());
        if self.sends_etags { reply.header("etag", etag(order)) } else { reply }
    }

    /// It takes the client's secret only in the form.
    fn issue_token(&mut self, request: &Received) -> Reply {
        let form = BTreeMap::from_iter(url::form_urlencoded::parse(&request.body));
        let field = |name| form.get(name).map(|value| value.as_ref());
        if (field("client_id"), field("client_secret")) != (Some(CLIENT_ID), Some(PLANTED_SECRET)) {
            return Reply::json(401, json!({ "error": "invalid_client" }));
        }
        self.tokens_issued += 1;
        let token = format!("issued-{}", self.tokens_issued);
        Reply::json(200, json!({ "access_token": token, "expires_in": "3600" }))
    }
}

fn etag(order: &Value) -> String {
    format!("\"{}\"", order["status"].as_str().unwrap_or_default())
}

impl Service for FakeShop {
    fn answer(&mut self, request: &Received) -> Reply {
        let segments = request.segments();
        match Vec::from_iter(segments.iter().map(String::as_str)).as_slice() {
            ["openapi.yaml"] => Reply::bytes(200, "application/yaml", DESCRIPTION),
            ["token"] => self.issue_token(request),
            ["v1", "orders"] if request.method == "GET" => Reply::json(200, json!([{ "id": 7 }]))
                .header("link", format!("<{}/v1/orders?page=2>; rel=\"next\"", request.base))
                .header("x-total-count", 2),
            ["v1", "orders", id] => self.order(id, request),
            _ => Reply::json(200, json!({ "ok": true })),
        }
    }

    fn is_write(&self, request: &Received) -> bool {
        !matches!(request.method.as_str(), "GET" | "HEAD")
            && !matches!(request.path.as_str(), "/token" | "/v1/search")
    }
}

pub async fn specimen() -> Specimen {
    let fake = FakeShop::start().await;
    let settings = FakeShop::settings(&fake);
    Specimen::new("rest", fake, settings, |tool| match tool {
        "rest_find_operations" => Some(json!({ "query": "orders" })),
        "rest_read" => Some(json!({ "path": "/orders/7" })),
        "rest_change" => {
            Some(json!({ "method": "PATCH", "path": "/orders/7", "body": r#"{"status":"paid"}"# }))
        }
        _ => None,
    })
}
