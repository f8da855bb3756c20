//! The agent's own cost for a step: a model that answers at once asks for one 2 KB file each time.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::routing::post;
use axum::serve::ListenerExt;
use futures::future::join_all;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::measure::{Figures, milliseconds};
use crate::support::{Company, Server};

const LAST_STEPS: usize = 50;

/// It is also the clock. It reads no request, as that would cost more than the step.
struct Model {
    steps: usize,
    /// When each conversation's requests arrived.
    arrivals: Vec<Mutex<Vec<Instant>>>,
    finished: Semaphore,
}

async fn reply(
    State(model): State<Arc<Model>>,
    Path(conversation): Path<usize>,
    _: Bytes,
) -> String {
    let mut arrivals = model.arrivals[conversation].lock().unwrap();
    arrivals.push(Instant::now());
    let step = arrivals.len();
    let choice = if step > model.steps {
        model.finished.add_permits(1);
        json!({ "delta": { "content": "Done." }, "finish_reason": "stop" })
    } else {
        let read =
            json!({ "name": "file_read", "arguments": format!(r#"{{"path": "{step}.txt"}}"#) });
        let call = json!({ "index": 0, "id": format!("call_{step}"), "function": read });
        json!({ "delta": { "tool_calls": [call] }, "finish_reason": "tool_calls" })
    };
    format!("data: {}\n\ndata: [DONE]\n\n", json!({ "choices": [choice] }))
}

async fn serve(model: Arc<Model>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let router = Router::new().route("/{conversation}/chat/completions", post(reply));
    let router = router.layer(DefaultBodyLimit::disable()).with_state(model);
    tokio::spawn(
        axum::serve(listener.tap_io(|socket| socket.set_nodelay(true).unwrap()), router)
            .into_future(),
    );
    url
}

pub(crate) async fn conversations(count: usize, steps: usize) -> Figures {
    let arrivals = (0..count).map(|_| Mutex::default()).collect();
    let model = Arc::new(Model { steps, arrivals, finished: Semaphore::new(0) });
    let (url, company) = (serve(model.clone()).await, Company::new());
    for step in 1..=steps {
        company.write_note(
            &format!("{step}.txt"),
            &format!("Line {step:03} of a note on an order.\n").repeat(64),
        );
    }
    let mut server = Server::start(&company).await;
    let mut settings = company.settings(json!(null));
    settings["agent"] = json!({ "max_iterations": "unlimited" });
    for number in 0..count {
        let model = json!({ "provider": "openai-compatible", "url": format!("{url}/{number}"), "name": "mock" });
        settings["models"][number.to_string()] = model;
    }
    server.api.patch("/settings", settings).await.ok();

    let chats = join_all(
        (0..count).map(|number| server.api.conversation(json!({ "model": number.to_string() }))),
    )
    .await;
    join_all(chats.iter().map(|chat| chat.say("Read the notes."))).await;
    let _all = model.finished.acquire_many(count as u32).await.unwrap();
    for chat in &chats {
        assert_eq!(chat.answer().await, "Done.");
        let read = chat.history().await.iter().filter(|event| event["status"] == "done").count();
        assert_eq!(read, steps);
    }
    let memory = server.memory_mib("VmHWM");
    server.stop().await;

    let mut figures = timings(&model);
    figures.push(("peak memory, MiB".into(), memory));
    figures.push(("data folder afterwards, MB".into(), company.stored_bytes().len() as f64 / 1e6));
    figures
}

fn timings(model: &Model) -> Figures {
    let (steps, all) = (
        model.steps,
        Vec::from_iter(model.arrivals.iter().map(|times| times.lock().unwrap().clone())),
    );
    let step_ms = |last: usize| {
        let total: f64 =
            all.iter().map(|times| milliseconds(times[steps] - times[steps - last])).sum();
        total / (last * all.len()) as f64
    };
    let (first, last) = (all.iter().flatten().min().unwrap(), all.iter().flatten().max().unwrap());
    vec![
        ("a step, ms".into(), step_ms(steps)),
        (format!("a step of the last {LAST_STEPS}, ms"), step_ms(LAST_STEPS)),
        ("steps a second".into(), (steps * all.len()) as f64 / (*last - *first).as_secs_f64()),
    ]
}
