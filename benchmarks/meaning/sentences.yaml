# Model-written everyday sentences, with model-written translations. After `|` come what each answer must still hold:
# `not`, a number or a name. `marks` says how each looks in a language; a name that it lacks looks like itself.
marks:
  en: {not: "n't|\\b(not|no|never|nobody|nothing|cannot)\\b", "2": '\btwo\b', "3": three, "4": '\bfour\b', "5": five, "7": '\bseven\b', "12": twelve, "20": twenty}
  ko:
    not: 안|않|없|못|아니|아닙|아냐|아닌|모르|몰라|몰랐|모릅|모른|싫|마세요|마라|마십|말아|지 ?마
    "2": 두|둘|2|이틀
    "3": 세 |세개|세명|세시|세마리|셋|3|삼
    "4": 네 |네개|네명|네장|넷|4
    "5": 다섯|5|오 ?분
    "7": 일곱|7
    "12": 열 ?두|12|십 ?이
    "20": 스무|스물|20|이십
    Sarah: 사라|세라
    Daniel: 다니엘|대니얼
    Minho: 민호
    Emily: 에밀리
    Peter: 피터
    Anna: 안나|애나
    Lisbon: 리스본
    Chicago: 시카고
    Canada: 캐나다
    Martha: 마사|마르타
    Alexander: 알렉산더|알렉산드르
    John: 존
    Victoria: 빅토리아
    Thomas: 토마스|토머스
    Berlin: 베를린
  hu:
    not: \b(nem|ne|se|sem|nincs\w*|sincs\w*|soha\w*|sose\w*|senki\w*|semmi\w*)\b
    "2": két|kett|2
    "3": három|hárm|3
    "4": négy|4
    "5": \böt|5
    "7": \bhét|7
    "12": tizenk[eé]t|12
    "20": húsz|20
    Lisbon: lisszabon|lisbon
    Canada: kanad|canad
    Sarah: sarah|sár[aá]
    Daniel: d[aá]niel
    Peter: p[eé]ter
    Anna: ann[aá]
    Chicago: chicag
    Martha: m[aá]rth?[aá]
    Alexander: alexander|sándor
    John: john|jános
    Victoria: vi[ck]t[oó]ri
    Thomas: thomas|tamás
  pt:
    not: \b(não|nunca|nem|nenhuma?|nada|ninguém|jamais|sem)\b
    "2": dois|duas|2
    "3": três|3
    "4": quatro|4
    "5": cinco|5
    "7": \bsete\b|7
    "12": doze|12|dúzia
    "20": vinte|20
    Lisbon: lisboa|lisbon
    Canada: canad
    Sarah: sara
    Peter: peter|pedro
    Anna: \bann?a\b
    Martha: marth?a
    Alexander: alexand(er|re)
    John: john|joão
    Victoria: vic?t[oó]ria
    Thomas: th?om[aá]s
    Berlin: berli[mn]
  vi:
    not: không|chẳng|chưa|đừng|chả\b
    "2": \bhai\b|2
    "3": \bba\b|3
    "4": bốn|4
    "5": năm|5
    "7": bảy|bẩy|7
    "12": mười hai|12
    "20": hai mươi|hai chục|20
sentences:
  - [We don't have time. | not, 우리는 시간이 없어요., Nincs időnk., Nós não temos tempo., Chúng tôi không có thời gian.]
  - [I can't find my charger. | not, 충전기를 못 찾겠어요., Nem találom a töltőmet., Não consigo achar meu carregador., Tôi không tìm thấy bộ sạc của tôi.]
  - [The printer isn't working again. | not, 프린터가 또 작동하지 않아요., A nyomtató megint nem működik., A impressora não está funcionando de novo., Máy in lại không hoạt động.]
  - [Don't forget your umbrella. | not, 우산을 잊지 마세요., Ne felejtsd el az esernyődet., Não esqueça o seu guarda-chuva., Đừng quên ô của bạn.]
  - [I never drink coffee at night. | not, 저는 밤에 커피를 절대 안 마셔요., Soha nem iszom kávét éjjel., Eu nunca bebo café à noite., Tôi không bao giờ uống cà phê vào ban đêm.]
  - [There is no milk in the fridge. | not, 냉장고에 우유가 없어요., Nincs tej a hűtőben., Não tem leite na geladeira., Không có sữa trong tủ lạnh.]
  - [That isn't my suitcase. | not, 그건 제 여행 가방이 아니에요., Az nem az én bőröndöm., Essa não é a minha mala., Đó không phải là va li của tôi.]
  - [He didn't answer my message. | not, 그는 내 메시지에 답장하지 않았다., Nem válaszolt az üzenetemre., Ele não respondeu à minha mensagem., Anh ấy đã không trả lời tin nhắn của tôi.]
  - [Nobody came to the meeting. | not, 아무도 회의에 오지 않았어요., Senki sem jött el a megbeszélésre., Ninguém veio à reunião., Không ai đến cuộc họp.]
  - [I don't know the password. | not, 저는 비밀번호를 몰라요., Nem tudom a jelszót., Eu não sei a senha., Tôi không biết mật khẩu.]
  - [I need two tickets. | 2, 저는 표 두 장이 필요해요., Két jegyre van szükségem., Eu preciso de dois ingressos., Tôi cần hai vé.]
  - [She has three cats. | 3, 그녀는 고양이가 세 마리 있어요., Három macskája van., Ela tem três gatos., Cô ấy có ba con mèo.]
  - [The bus leaves at 7. | 7, 버스는 7시에 출발합니다., A busz 7-kor indul., O ônibus sai às 7., Xe buýt khởi hành lúc 7 giờ.]
  - [We bought twelve eggs. | 12, 우리는 달걀 열두 개를 샀어요., Tizenkét tojást vettünk., Nós compramos doze ovos., Chúng tôi đã mua mười hai quả trứng.]
  - [My cousin is twenty years old. | 20, 제 사촌은 스무 살이에요., Az unokatestvérem húszéves., Meu primo tem vinte anos., Em họ tôi hai mươi tuổi.]
  - [Four people are waiting outside. | 4, 네 명이 밖에서 기다리고 있어요., Négy ember vár odakint., Quatro pessoas estão esperando lá fora., Bốn người đang đợi bên ngoài.]
  - [Please wait 5 minutes. | 5, 5분만 기다려 주세요., "Kérlek, várj 5 percet.", "Por favor, espere 5 minutos.", Vui lòng đợi 5 phút.]
  - [I don't have two hours. | not 2, 저는 두 시간이 없어요., Nincs két órám., Eu não tenho duas horas., Tôi không có hai tiếng.]
  - [Sarah works at a bakery. | Sarah, 사라는 빵집에서 일해요., Sarah egy pékségben dolgozik., Sarah trabalha em uma padaria., Sarah làm việc ở một tiệm bánh.]
  - [I met Daniel yesterday. | Daniel, 나는 어제 다니엘을 만났어., Tegnap találkoztam Daniellel., Eu encontrei o Daniel ontem., Tôi đã gặp Daniel hôm qua.]
  - [Minho doesn't eat meat. | Minho not, 민호는 고기를 먹지 않아요., Minho nem eszik húst., Minho não come carne., Minho không ăn thịt.]
  - [This is Emily's jacket. | Emily, 이것은 에밀리의 재킷입니다., Ez Emily kabátja., Esta é a jaqueta da Emily., Đây là áo khoác của Emily.]
  - ["Did Peter call you? | Peter", "피터가 당신에게 전화했나요?", "Felhívott téged Peter?", "O Peter ligou para você?", "Peter có gọi cho bạn không?"]
  - [Anna has two brothers. | Anna 2, 안나는 형제가 두 명 있어요., Annának két fiútestvére van., Anna tem dois irmãos., Anna có hai anh trai.]
  - [They moved to Lisbon last year. | Lisbon, 그들은 작년에 리스본으로 이사했어요., Tavaly Lisszabonba költöztek., Eles se mudaram para Lisboa no ano passado., Họ đã chuyển đến Lisbon năm ngoái.]
  - [My aunt lives in Chicago. | Chicago, 제 이모는 시카고에 살아요., A nagynéném Chicagóban él., Minha tia mora em Chicago., Dì tôi sống ở Chicago.]
  - [We are not from Canada. | Canada not, 우리는 캐나다 출신이 아닙니다., Nem Kanadából jöttünk., Nós não somos do Canadá., Chúng tôi không đến từ Canada.]
  - [I gave the keys to Martha. | Martha, 나는 마사에게 열쇠를 줬어., Odaadtam a kulcsokat Marthának., Eu dei as chaves para a Martha., Tôi đã đưa chìa khóa cho Martha.]
  - [My neighbour is called Alexander. | Alexander, 제 이웃의 이름은 알렉산더예요., A szomszédomat Alexandernek hívják., Meu vizinho se chama Alexander., Hàng xóm của tôi tên là Alexander.]
  - [We are waiting for John. | John, 우리는 존을 기다리고 있어요., Johnra várunk., Nós estamos esperando o John., Chúng tôi đang đợi John.]
  - [Victoria plays the violin. | Victoria, 빅토리아는 바이올린을 연주해요., Victoria hegedül., Victoria toca violino., Victoria chơi vĩ cầm.]
  - [I am having lunch with Thomas. | Thomas, 저는 토마스와 점심을 먹고 있어요., Thomasszal ebédelek., Eu estou almoçando com o Thomas., Tôi đang ăn trưa với Thomas.]
  - [Her train goes to Berlin. | Berlin, 그녀의 기차는 베를린으로 가요., A vonata Berlinbe megy., O trem dela vai para Berlim., Tàu của cô ấy đi đến Berlin.]
# A prompt, then for each language its translation and what marks a wrong tense or sentence type.
frames:
  - - It is raining.
    - ['비가 오고 있어요.', '왔|었|았']
    - ['Esik az eső.', 'esett']
    - ['Está chovendo.', 'estava|esteve|choveu|chovia']
    - ['Trời đang mưa.', 'đã|sẽ']
  - - The soup is cold.
    - ['수프가 차가워요.', '웠|었|았']
    - ['A leves hideg.', 'volt|lesz']
    - ['A sopa está fria.', 'estava|esteve|\bera\b|\bfoi\b|ficou']
    - ['Món súp bị nguội.', 'đã|sẽ']
  - - He washes the dishes.
    - ['그는 설거지를 한다.', '했|었']
    - ['Ő elmossa az edényeket.', 'mosta|mosott']
    - ['Ele lava a louça.', 'lavou|lavava|lavará']
    - ['Anh ấy rửa bát.', 'đã|sẽ']
  - - I lost my wallet.
    - ['나는 지갑을 잃어버렸다.', '린다|립니다|려요|는다']
    - ['Elvesztettem a pénztárcámat.', 'elvesz[tí]+em\b']
    - ['Eu perdi minha carteira.', 'perco|perderei']
    - ['Tôi đã làm mất ví của tôi.', 'đang|sẽ']
  - - She bought a new lamp.
    - ['그녀는 새 램프를 샀습니다.', '산다|삽니다|사요']
    - ['Vett egy új lámpát.', 'vesz\b|vásárol\b']
    - ['Ela comprou uma luminária nova.', 'compra\b|comprará']
    - ['Cô ấy đã mua một cái đèn mới.', 'đang|sẽ']
  - - We will leave tomorrow.
    - ['우리는 내일 떠날 거예요.', '났|었']
    - ['Holnap el fogunk menni.', 'mentünk']
    - ['Nós vamos sair amanhã.', 'fomos|íamos sair']
    - ['Chúng tôi sẽ rời đi vào ngày mai.', 'đã']
  - - Is the shop open?
    - ['가게가 열려 있습니까?', '니다|있다']
    - ['Nyitva van a bolt?', 'volt']
    - ['A loja está aberta?', 'estava|esteve']
    - ['Cửa hàng có mở cửa không?', 'đã|sẽ']
  - - You are late.
    - ['당신은 늦습니다.', '니까|나요|니\b']
    - ['Késel.', 'késtél']
    - ['Você está atrasado.', 'estava|esteve']
    - ['Bạn đến muộn.', 'không|sẽ']
